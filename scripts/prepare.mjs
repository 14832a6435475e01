// Builds the CLI when npm installs this repository from a git URL. pnpm also runs `prepare`, on
// the very install that this starts.
if (process.env.npm_config_user_agent?.startsWith("npm/")) await import("./ready.mjs");
