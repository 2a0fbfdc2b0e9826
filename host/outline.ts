/** The package's `dsh-great-plan/outline` export. It needs no model and no DSH. */
export { type Outline, outline } from './plan/markdown/outline.ts'
