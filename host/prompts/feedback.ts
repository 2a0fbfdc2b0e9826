/** This file holds the user's comments and edits, as one piece of feedback for the planner. */
import { headingPath, type Language, type QuotedComment } from '../contract.ts'
import { enclose } from './quoting.ts'

const WORDING = {
  en: {
    opening:
      'Revise the plan as follows, and submit it again for review. Each comment follows the heading and the opening words of its section.',
    follows: 'The details are in my next message.',
    plan: 'The plan that I mean:',
    edits: 'My own edits to the plan, to be kept. I removed the lines marked - and wrote the lines marked +.',
  },
  zh: {
    opening: '请按以下意见修改计划，并重新提交审阅。每条评论之前是它所指小节的标题和开头。',
    follows: '详情见我的下一条消息。',
    plan: '我指的是这份计划：',
    edits: '以下是我对计划的直接修改，请保留。标有 - 的行是我删去的，标有 + 的行是我写的。',
  },
}

interface Feedback {
  comments: QuotedComment[]
  /** The patch is the user's edit, from `patchBetween`. It is empty if there is no edit. */
  patch: string
  /** The plan is given when the planner's context lacks it. */
  plan: string | undefined
}

export function feedbackText({ comments, patch, plan }: Feedback, language: Language): string {
  const words = WORDING[language]
  return [
    words.opening,
    ...comments.map(({ quote, text, ...place }, index) =>
      enclose(`${index + 1}. “${headingPath(place).replace(/\s+/g, ' ')}”${quote && `\n> ${quote}`}`, text),
    ),
    ...(plan === undefined ? [] : [enclose(words.plan, plan)]),
    ...(patch ? [enclose(words.edits, patch)] : []),
  ].join('\n\n')
}

export function feedbackFollows(language: Language): string {
  return `${WORDING[language].opening}\n\n${WORDING[language].follows}`
}

/**
 * Returns what an executor is told of feedback: the comments, without our framing or the text of a draft that has been
 * replaced.
 */
export function usersWordsIn(feedback: string): string {
  const opening = Object.values(WORDING).find(words => feedback.startsWith(words.opening))?.opening
  if (opening === undefined) return feedback
  const comments = feedback.slice(opening.length).matchAll(/\n\n\d+\. “(.*)”\n(?:> .*\n)?("{3,})\n([^]*?)\n\2/gy)
  return Array.from(comments, ([, heading, , text]) => (heading ? `“${heading}”: ${text}` : text)).join('\n\n')
}
