// Imports point down this list, and the folders of one step do not import each other.
const steps = [
  ["cli", "extension"],
  ["library"],
  ["doctor", "check", "hook"],
  ["parking", "sources"],
  ["search"],
  ["catalog", "usage"],
  ["setup"],
  ["ranking", "embedding", "agents"],
  ["skills", "store"],
  ["cache", "edits"],
  ["base"],
];

const direction = steps.flatMap((step, depth) =>
  step.map((folder) => {
    const barred = steps.slice(0, depth + 1).flatMap((above) => above.filter((other) => other !== folder));
    return {
      name: `${folder}-imports-downward`,
      severity: "error",
      from: { path: `^src/${folder}/` },
      to: { path: `^src/(${barred.join("|")})/` },
    };
  }),
);

module.exports = {
  forbidden: [
    ...direction,
    {
      name: "front-ends-use-the-library",
      severity: "error",
      from: { path: "^src/(cli|extension)/" },
      to: { path: "^src/", pathNot: "^src/($1|library|base)/" },
    },
    { name: "no-circles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "only-extension-knows-vscode",
      severity: "error",
      from: { pathNot: "^src/extension/" },
      to: { path: "^vscode$" },
    },
    { name: "ranking-is-pure", severity: "error", from: { path: "^src/ranking/" }, to: { dependencyTypes: ["core"] } },
  ],
  options: {
    parser: "swc",
    doNotFollow: { path: "node_modules" },
    enhancedResolveOptions: { extensions: [".ts", ".js", ".json"] },
  },
};
