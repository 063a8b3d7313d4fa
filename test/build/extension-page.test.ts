import { expect, it } from "vitest";
import { standalonePage } from "../../scripts/extension-page";

it("makes a page that needs no repository from the editor's manual", () => {
  const manual =
    "# Editor\n\n![A tree](images/tree.png)\n\nSet a [provider](providers.md), as [here](https://a.example).\n";
  expect(standalonePage({ displayName: "Router", description: "Routes." }, manual)).toBe(
    "# Router\n\nRoutes.\n\nSet a provider, as [here](https://a.example).\n",
  );
});
