export const ITEMS = [
  ["documents", "Documents"],
  ["terms", "Terms"],
] as const;
