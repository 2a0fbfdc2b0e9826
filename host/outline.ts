/** The package's `dsh-great-plan/outline` export. It needs no model and no DSH. */
import { type Outline, outline as outlineWithStarts } from './plan/markdown/outline.ts'

export type { Outline }

/** Reads any Markdown plan, in time linear in its length. */
export const outline = (markdown: string): Outline => outlineWithStarts(markdown)
