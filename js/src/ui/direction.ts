const ADDRESS = /(?:@|https?:|www\.)\S*/g;
const LETTER = /\p{L}/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/gu;

/** That of most of a text's letters. The browser's "auto" goes by the first, such as of a handle. */
export function directionOf(text: string): "ltr" | "rtl" {
  const words = text.replace(ADDRESS, "");
  const leftward = words.match(RIGHT_TO_LEFT)?.length ?? 0;
  return leftward && 2 * leftward > (words.match(LETTER)?.length ?? 0) ? "rtl" : "ltr";
}
