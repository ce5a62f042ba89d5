/** Builds the extension into OUT/chromium and OUT/firefox: `npm run build [-- OUT]`. */

import { build, type Plugin, transform } from "esbuild";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { dependencies } from "../package.json";
import { SITES, scriptsOf } from "../src/sites/registry";
import { BROWSERS, LOCALES, manifest } from "./manifest";

const root = resolve(import.meta.dirname, "..");
const out = resolve(process.argv[2] ?? join(root, "../daemon/nicofilter/extension_dist"));

/** "sites/x.main" is a script that calls `main` of sites/x, so that one file can hold a whole adapter. */
const adapters: Plugin = {
  name: "adapters",
  setup(builder) {
    builder.onResolve({ filter: /^sites\/\w+\.\w+$/ }, ({ path }) => ({ path, namespace: "adapter" }));
    builder.onLoad({ filter: /./, namespace: "adapter" }, ({ path }) => {
      const [module, start] = path.split(".");
      return { contents: `import { ${start} } from "./src/${module}"; ${start}();`, resolveDir: root };
    });
  },
};

/** A script imports a style sheet as text, for a shadow root. */
const styleText: Plugin = {
  name: "style-text",
  setup(builder) {
    builder.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, "utf8"), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    });
  },
};

async function notices(): Promise<string> {
  const texts = Object.keys(dependencies).map(async (name) => {
    const folder = join(root, "node_modules", name);
    const licence = (await readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} has no licence file`);
    return `${name}\n\n${await readFile(join(folder, licence), "utf8")}`;
  });
  return (await Promise.all(texts)).join(`\n${"-".repeat(72)}\n\n`);
}

async function write(path: string, contents: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, contents);
}

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: [
    ...["background", "popup", "options"].map((name) => ({ in: `./src/${name}/index`, out: name })),
    ...SITES.flatMap(scriptsOf).map(({ id }) => ({ in: `sites/${id}`, out: `sites/${id}` })),
  ],
  plugins: [adapters, styleText],
  bundle: true,
  minify: true,
  charset: "utf8",
  target: ["chrome120", "firefox140"],
  legalComments: "none",
  outdir: "/",
  write: false,
});

for (const browser of BROWSERS) {
  const folder = join(out, browser);
  await rm(folder, { recursive: true, force: true });
  await cp(join(root, "static"), folder, { recursive: true });
  for (const file of outputFiles) await write(join(folder, file.path), file.contents);
  for (const [locale, message] of Object.entries(LOCALES)) {
    await write(join(folder, "_locales", locale, "messages.json"), json({ description: { message } }));
  }
  await write(join(folder, "manifest.json"), json(manifest(browser)));
  await write(join(folder, "THIRD_PARTY_NOTICES.txt"), await notices());
}
