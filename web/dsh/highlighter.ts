/** DSH's syntax highlighter. Where its primitives have none, code is drawn plain. */
import * as primitives from '@deepseek-ai/dsh-client-ui-primitives'

export interface ColouredText {
  text: string
  style: { color?: string }
}

/** Gives the parts of each line, or nothing while the language is unknown or its grammar is still loading. */
export type Highlighter = (code: string) => ColouredText[][] | undefined

interface Highlighting {
  languageForPath?(path: string): string | undefined
  useCodeHighlighter?(language: string | undefined): Highlighter
}

const plain: Highlighter = () => undefined

const { languageForPath, useCodeHighlighter = () => plain } = { ...primitives } as Highlighting

export const useHighlighter = (path: string) => useCodeHighlighter(languageForPath?.(path))
