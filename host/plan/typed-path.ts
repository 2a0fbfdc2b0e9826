const QUOTED = /^(?:"(.*)"|'(.*)'|`(.*)`|“(.*)”|‘(.*)’|「(.*)」|《(.*)》|<(.*)>)$/s

function unquoted(text: string): string {
  return (
    QUOTED.exec(text)
      ?.slice(1)
      .find(inner => inner !== undefined)
      ?.trim() ?? text
  )
}

const ESCAPE = /\\([ ()[\]'&])/g

/** In `app\(shop)\plan.md` the backslashes part folders. A shell escapes both brackets, and has `/` between folders. */
function isShellEscaped(path: string): boolean {
  const rest = path.replace(ESCAPE, '')
  return !rest.includes('\\') && (rest.includes('/') || path.includes('\\ ') || !/[)\]]/.test(rest))
}

/** A path as people give it: quoted, as DSH's `@` mention, dragged from a terminal, or with Windows' slashes. */
export function typedPath(typed: string): string {
  const path = unquoted(unquoted(typed.trim()).replace(/^[@＠]/, ''))
  return isShellEscaped(path) ? path.replace(ESCAPE, '$1') : path.replaceAll('\\ ', ' ').replaceAll('\\', '/')
}
