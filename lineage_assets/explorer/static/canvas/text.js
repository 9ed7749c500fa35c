// Measures and shortens text, which SVG does not do by itself. The sizes match styles/canvas.css.

const FONTS = { title: "600 13px", row: "400 12px", small: "400 11px", strong: "600 11px" };
const context = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.documentElement).getPropertyValue("--sans");
let current;

export function textWidth(text, font) {
  if (font !== current) context.font = `${FONTS[font]} ${family}`;
  current = font;
  return Math.ceil(context.measureText(text).width);
}

/** Cuts from the middle, since names often differ only in their last characters. */
export function shorten(text, font, room) {
  const width = textWidth(text, font);
  if (width <= room) return text;
  const letters = [...text];
  for (let kept = Math.floor((letters.length * room) / width); kept > 1; kept--) {
    const head = Math.ceil(kept * 0.4);
    const short = `${letters.slice(0, head).join("")}…${letters.slice(letters.length - kept + head).join("")}`;
    if (textWidth(short, font) <= room) return short;
  }
  return "…";
}
