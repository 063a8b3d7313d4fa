import { expect, it } from "vitest";
import { fingerprint } from "../../src/base/fingerprint";
import { openCatalog } from "../../src/catalog/catalog";
import { openRouter } from "../../src/search/router";
import { readConfig } from "../../src/store/config";
import { homeWith } from "./library";

it.each([8, 32, 256])("takes no chance likeness among random vectors of %i dimensions for a match", async (size) => {
  const embed = (text) => {
    const values = Float32Array.from({ length: size }, (_, at) => (fingerprint(`${at} ${text}`) % 2001) - 1000);
    const length = Math.hypot(...values);
    return values.map((value) => value / length);
  };
  const embedder = {
    key: "random",
    family: "other",
    batchSize: 50,
    embedRequest: embed,
    embedSkills: (texts) => texts.map(embed),
  };
  const { host } = homeWith();
  const config = readConfig(host);
  const router = await openRouter(host, config, await openCatalog(host, config), { vectors: "finish", embedder });
  for (const request of ["asdfgh qwerty", "zzzz", "who wrote Moby Dick?", "how tall is Everest"]) {
    const { semantic, matches } = await router.route(request, { top: 1 });
    expect(semantic).toBe(true);
    expect(matches[0]?.score ?? 0, request).toBeLessThan(30);
  }
});
