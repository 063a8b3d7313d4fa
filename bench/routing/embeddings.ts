import { tmpdir } from "node:os";
import { join } from "node:path";
import { cacheName } from "../../src/base/fingerprint";
import type { Host } from "../../src/base/host";
import { Pack } from "../../src/cache/pack";
import type { Embedder, NearWord } from "../../src/embedding/embedder";
import { localModel } from "../../src/embedding/local";

type CachedModel = Embedder & { save(): void };

/** A bundled model whose vectors are kept between runs, since a fit embeds ten thousand texts. */
export async function cachedModel(host: Host, name: string): Promise<CachedModel> {
  const embedder = await localModel(host, name)?.load("many");
  if (embedder?.family !== name) throw new Error(`The model ${name} is not in this build`);
  const path = join(tmpdir(), "skrt-bench-vectors", cacheName([embedder.key]));
  const pack = Pack.open(path);
  const texts = pack?.json<string[]>("texts") ?? [];
  const values = pack?.numbers("vectors", Float32Array) ?? new Float32Array();
  const size = values.length / texts.length;
  const known = new Map<string, Float32Array>(
    texts.map((text, at) => [text, values.subarray(at * size, (at + 1) * size)]),
  );
  const glossed = new Map(pack?.json<[string, NearWord[][]][]>("nearWords"));
  const storedGlosses = glossed.size;
  const { embedAndGloss } = embedder;
  async function cached(key: string, embed: () => Promise<Float32Array | undefined>) {
    const vector = known.get(key) ?? (await embed()) ?? new Float32Array(size);
    known.set(key, vector);
    return vector;
  }
  const embedRequest = (text: string) => cached(text, () => embedder.embedRequest(text));
  return {
    ...embedder,
    embedRequest,
    async embedSkills(passages) {
      const vectors = [];
      for (const passage of passages)
        vectors.push(await cached(`skill ${passage}`, async () => (await embedder.embedSkills([passage]))[0]));
      return vectors;
    },
    embedAndGloss:
      embedAndGloss &&
      (async (text) => {
        if (!glossed.has(text)) {
          const { vector, nearWords } = await embedAndGloss(text);
          known.set(text, vector);
          glossed.set(text, nearWords);
        }
        return { vector: await embedRequest(text), nearWords: glossed.get(text) ?? [] };
      }),
    save() {
      if (known.size === texts.length && glossed.size === storedGlosses) return;
      const nearWords = JSON.stringify([...glossed]);
      Pack.write(path, { texts: JSON.stringify([...known.keys()]), vectors: [...known.values()], nearWords });
    },
  };
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
