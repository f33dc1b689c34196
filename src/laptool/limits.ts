export const MAX_TOOLS = 64;
export const MAX_MODEL_BYTES = 500_000_000;
