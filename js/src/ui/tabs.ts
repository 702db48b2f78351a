import { createContext } from "preact";

/** Opens another of the explorer's tabs. A panel that is shown alone has none. */
export const OpenTab = createContext<((name: string) => void) | null>(null);
