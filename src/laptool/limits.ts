export const MAX_TOOLS = 64;
