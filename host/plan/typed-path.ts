const QUOTED = /^(?:"(.*)"|'(.*)'|`(.*)`|“(.*)”|‘(.*)’|「(.*)」|《(.*)》|<(.*)>)$/s

function unquoted(text: string): string {
  return (
    QUOTED.exec(text)
      ?.slice(1)
      .find(inner => inner !== undefined)
      ?.trim() ?? text
  )
}

/** A path as people give it: quoted, as DSH's `@` mention, dragged from a terminal, or with Windows' slashes. */
export function typedPath(typed: string): string {
  return unquoted(unquoted(typed.trim()).replace(/^[@＠]/, ''))
    .replace(/\\([ ()'&])/g, '$1')
    .replaceAll('\\', '/')
}
