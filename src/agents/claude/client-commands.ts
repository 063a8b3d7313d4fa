/** The commands of version 2.1.328 that are not in its listing. An alias never takes one of these names. */
export const CLIENT_COMMANDS = `
  add-dir agents auto-mode-setup autocompact background batch branch btw bug cd clear color compact config context
  copy debug deep-research diff doctor effort exit export fast feedback focus fork goal heapdump help hooks ide
  insights keybindings list-agents login logout mcp memory mobile model output-style passes permissions plan plugin
  powerup pro-trial-expired radio recap release-notes reload-plugins reload-skills rename resume rewind
  run-skill-generator sandbox scroll-speed setup-bedrock setup-vertex skills status statusline stickers subtask tasks
  team-onboarding terminal-setup theme tui usage verify workflow-launch-exec workflows
`
  .trim()
  .split(/\s+/);
