import { frontMatterOf, normalized } from './markdown/blocks.ts'

const TITLE_CHARS = 200

/**
 * The first line, which in a reviewed plan is always a heading. Other plans go by their first heading, if they have
 * one.
 */
export function titleOf(plan: string): string {
  const text = normalized(plan)
  const frontMatter = frontMatterOf(text)
  const named = /^(?:name|title): *["']?(.*[^"'\s])/m.exec(frontMatter)?.[1] ?? 'todos'
  // A GSD plan opens with a tag, and a Cursor plan may be all front matter.
  const body =
    text
      .slice(frontMatter.length)
      .trimStart()
      .replace(/^<[a-z_]+>\s+(?=\S)/, '') ||
    (frontMatter && named)
  const [line = ''] = body
    .slice(Math.max(0, body.search(/^#{1,6}\s+\S/m)))
    .replace(/^#{1,6}\s+/, '')
    .split('\n', 1)
  const title = Array.from(
    line
      .slice(0, TITLE_CHARS * 2 + 2)
      .trimEnd()
      .replace(/\s#+$/, '')
      .trimEnd(),
  )
  return title.length > TITLE_CHARS ? `${title.slice(0, TITLE_CHARS - 1).join('')}…` : title.join('')
}
