// Imports point down this list, and the folders of one step do not import each other.
const steps = [
  ["cli", "extension"],
  ["library"],
  ["doctor"],
  ["parking", "sources"],
  ["catalog", "usage"],
  ["routing", "embedding", "agents"],
  ["skills", "store"],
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
      name: "only-extension-knows-vscode",
      severity: "error",
      from: { pathNot: "^src/extension/" },
      to: { path: "^vscode$" },
    },
    { name: "routing-is-pure", severity: "error", from: { path: "^src/routing/" }, to: { dependencyTypes: ["core"] } },
  ],
  options: {
    parser: "swc",
    doNotFollow: { path: "node_modules" },
    enhancedResolveOptions: { extensions: [".ts", ".js", ".json"] },
  },
};
