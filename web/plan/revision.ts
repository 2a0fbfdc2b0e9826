import type { TFunction } from 'i18next'
import { countChars, type DialogData, headingPath, LIMITS, type QuotedComment } from '../../host/contract.ts'
import type { Problem } from '../failure.ts'
import { markdownFileName } from './download.ts'

/** What would run: the user's edit if there is one, else the plan. */
export function chosenText({ title, plan, revising: { revision } }: Pick<DialogData, 'title' | 'plan' | 'revising'>) {
  return revision ?? { title, text: plan, hash: undefined }
}

/** A text field holds no carriage returns, whatever it was given. */
export const asTyped = (text: string) => text.replace(/\r\n?/g, '\n')

export function problemWithText(text: string): Problem | undefined {
  if (text.trim() === '') return { code: 'plan-empty' }
  const actual = countChars(text)
  return actual > LIMITS.planChars ? { code: 'revision-too-long', limit: LIMITS.planChars, actual } : undefined
}

export function noteWithComments(note: string, comments: QuotedComment[], t: TFunction) {
  const written = comments.map(
    ({ quote, text, ...place }) =>
      `${t('comments.on', { heading: headingPath(place) || t('outline.opening') })}\n${quote && `> ${quote}\n`}\n${text}`,
  )
  return [...(note.trim() === '' && written.length > 0 ? [] : [note]), ...written].join('\n\n')
}

/** With the date where the user is. */
export function defaultPlanPath(title: string, now: Date) {
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()]
    .map(part => String(part).padStart(2, '0'))
    .join('-')
  return `docs/plans/${date}-${markdownFileName(title.toLowerCase(), 'plan').replace(/-plan\.md$/, '.md')}`
}
