import { XmlElement } from '@rgrove/parse-xml';

/** The elements at the end of a path of names. `*` is any name. */
export function select(parent: XmlElement, ...path: string[]): XmlElement[] {
  return path.reduce(
    (elements, name) =>
      elements.flatMap(({ children }) =>
        children.filter(
          (child): child is XmlElement => child instanceof XmlElement && (name === '*' || child.name === name),
        ),
      ),
    [parent],
  );
}

export function textAt(parent: XmlElement, ...path: string[]): string | undefined {
  return select(parent, ...path)[0]?.text.trim();
}

export function wholeNumberIn({ name, attributes }: XmlElement, attribute: string): number {
  const text = attributes[attribute]?.trim() ?? '';
  if (!/^\d+$/.test(text))
    throw new Error(`A <${name}> has "${text}" for its ${attribute}, which is not a whole number.`);
  return Number(text);
}

export function numberIn(text: string, what: string): number {
  if (!Number.isFinite(Number(text))) throw new Error(`It has "${text}" for a ${what}, which is not a number.`);
  return Number(text);
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Text for XML or WebVTT. Characters that XML cannot hold at all become spaces. */
export function escapeMarkup(text: string | number): string {
  return String(text)
    .replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '')
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ');
}

/** `content` is text, which is escaped, or a list of elements. */
export function element(
  name: string,
  attributes: Record<string, string | number>,
  content: string | number | string[] = [],
): string {
  const opening = [name, ...Object.entries(attributes).map(([key, value]) => `${key}="${escapeMarkup(value)}"`)].join(
    ' ',
  );
  if (!Array.isArray(content)) return `<${opening}>${escapeMarkup(content)}</${name}>`;
  return content.length > 0 ? `<${opening}>\n${content.join('\n')}\n</${name}>` : `<${opening}/>`;
}

export const xmlDocument = (root: string): string => `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
