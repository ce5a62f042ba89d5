/** Makes the files that the stores take, from a fresh build: `npm run zip [-- OUT]`. */

import { zipSync } from "fflate";
import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import { version } from "../package.json";
import { BROWSERS } from "./manifest";

/** All that `npm ci && npm run build` needs. Mozilla asks for it with any minified add-on. */
const SOURCES = ["build", "src", "static", "package.json", "package-lock.json", "tsconfig.json"];
const HOW_TO_BUILD =
  "With Node.js 20.19 or later: npm ci && npm run build -- dist\nThe add-on is then dist/firefox.\n";
/** A fixed local time, so that the same source gives the same bytes anywhere. */
const STAMP = new Date(2020, 0, 1);

const root = resolve(import.meta.dirname, "..");
const out = resolve(process.argv[2] ?? join(root, "../dist"));

async function read(folder: string, name = ""): Promise<[string, Uint8Array][]> {
  const path = join(folder, name);
  if ((await stat(path)).isFile()) return [[name.replaceAll(sep, "/"), await readFile(path)]];
  const children = (await readdir(path)).filter((child) => !child.startsWith(".")).sort();
  return (await Promise.all(children.map((child) => read(folder, join(name, child))))).flat();
}

async function pack(kind: string, files: [string, Uint8Array][]): Promise<void> {
  const path = join(out, `nicofilter-${version}-${kind}.zip`);
  const licence = await readFile(join(root, "../LICENSE"));
  await writeFile(
    path,
    zipSync({ ...Object.fromEntries(files), LICENSE: licence }, { level: 9, mtime: STAMP }),
  );
  console.log(path);
}

const built = await mkdtemp(join(tmpdir(), "nicofilter-"));
try {
  execFileSync(process.execPath, [...process.execArgv, join(root, "build/build.ts"), built], {
    stdio: "inherit",
  });
  await mkdir(out, { recursive: true });
  for (const browser of BROWSERS) await pack(browser, await read(join(built, browser)));
  const sources = (await Promise.all(SOURCES.map((name) => read(root, name)))).flat();
  await pack("source", [...sources, ["BUILD.txt", new TextEncoder().encode(HOW_TO_BUILD)]]);
} finally {
  await rm(built, { recursive: true });
}
