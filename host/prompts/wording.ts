/**
 * This file holds our own words to the executor. They follow the user's language so that the executor answers in it.
 */
import type { Language, Utterance } from '../contract.ts'

/** These are DSH's own words after an approval, which models already know. They are never translated. */
export const APPROVED = 'Plan approved — plan mode exited'
export const CLOSING_LINE = `${APPROVED}; carry out the plan starting with your next step.`

export interface Runtime {
  directory: string
  platform: string
  time: string
  zone: string
}

export function runtimeAt(at: number, directory: string): Runtime {
  // Swedish is the locale that writes dates as ISO 8601 does.
  const clock = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' })
  return { directory, platform: process.platform, time: clock.format(at), zone: clock.resolvedOptions().timeZone }
}

interface Wording {
  intro: string
  budget: string
  runtime(facts: Runtime): string
  earlier: string
  instructions: string
  kinds: Record<Utterance['kind'], string>
  question: string
  images(numbers: string): string
  note: string
  approvedLater: string
  revised: string
  revisedLate: string
  skills(names: string): string
  goal(title: string): string
  kept: string
  keptRest: string
  laterWins: string
  saidSince: string
  notRepeated(count: number, chars: number): string
  handedOff(sessionId: string): string
  handedOffSummary: string
}

export const WORDING: Record<Language, Wording> = {
  en: {
    intro:
      'You are carrying out a plan that the user has reviewed and approved. The plan below is the whole scope of ' +
      'the work. The wait for approval is over, so do not plan again or ask whether to begin. Tool permissions still ' +
      'apply.',
    budget: 'Your token budget is unlimited. Do not shorten the work, skip checks or stop early to save tokens.',
    runtime: ({ directory, platform, time, zone }) =>
      [
        'Runtime context:',
        `- Working directory: ${directory}`,
        `- Platform: ${platform}`,
        `- Time: ${time} (${zone})`,
        '- Earlier context was cleared. What you are given here is all that remains of it.',
      ].join('\n'),
    earlier:
      'What the user said before planning began, word for word. Treat it as standing constraints, not as new tasks.',
    instructions: 'What the user said while planning, word for word and oldest first.',
    kinds: {
      message: 'Message',
      feedback: 'Feedback on a draft of the plan',
      answer: 'Answer',
      queued: 'Message that the planner had not yet read',
    },
    question: 'Question from the agent',
    images: numbers => `attached image ${numbers}`,
    note: 'A note that the user added when approving. Where it differs from the plan, follow the note.',
    approvedLater: 'I have now approved the latest plan. The wait for approval is over; tool permissions still apply.',
    revised:
      'I edited the plan before approving it. The version below replaces the earlier text completely: carry out only this one.',
    revisedLate:
      'I had edited the plan, but it was approved without my edit. The version below replaces the earlier text ' +
      'completely. Go on with this one from where the work stands, and correct what was done differently.',
    skills: names => `The planner worked with these skills: ${names}. Load those that the work needs before you start.`,
    goal: title =>
      `${title} — carry out this approved plan to its end. Where the user's note or later messages differ from the plan, ` +
      'follow them instead. The whole plan comes next, and then the note, if the user wrote one.',
    kept:
      'Compaction removed the approved plan from your context, so here it is again, unchanged. Go on from where the ' +
      'work stands, and do not repeat finished steps.',
    keptRest: 'Compaction removed some of what came with the approved plan, so here it is again, unchanged.',
    laterWins:
      'This dates from the approval. Later messages from the user win over all of it. If the work is ' +
      'finished, do not start it again.',
    saidSince:
      'What the user has said here since the plan was written, word for word and oldest first. These are not ' +
      'new requests: keep to what still applies.',
    notRepeated: (count, chars) =>
      `The summary also replaced ${count} of the user's messages (${chars} characters) for which there is no room here. ` +
      'If the work depends on their exact words, ask the user to repeat them.',
    handedOff: sessionId =>
      `The user approved your latest plan and handed it to another session (${sessionId}), which carries it out. ` +
      'Do not carry it out here, and do not submit it again. If asked to continue, say where it runs. Plan only what is new.',
    handedOffSummary: 'The plan runs in another session',
  },
  zh: {
    intro:
      '你要执行一份用户已经审阅并批准的计划。下面的计划就是本次工作的全部范围。等待批准的阶段已经结束，不要重新规划，也不要询问是否开始。工具权限仍然有效。',
    budget: '你的 token 预算不受限制。不要为了节省 token 而缩减工作、跳过检查或提前结束。',
    runtime: ({ directory, platform, time, zone }) =>
      [
        '运行时上下文：',
        `- 工作目录：${directory}`,
        `- 平台：${platform}`,
        `- 时间：${time}（${zone}）`,
        '- 此前的上下文已被清除，只留下这里给出的内容。',
      ].join('\n'),
    earlier: '以下是用户在开始规划之前说过的原话。请把它们当作持续有效的约束，而不是新的任务。',
    instructions: '以下是用户在规划期间说过的原话，按时间先后排列。',
    kinds: { message: '消息', feedback: '对计划草稿的反馈', answer: '回答', queued: '规划者尚未读到的消息' },
    question: 'Agent 的提问',
    images: numbers => `附图 ${numbers}`,
    note: '以下是用户批准时附加的备注。与计划不一致之处，以备注为准。',
    approvedLater: '我现在批准了最新的计划。等待批准的阶段已经结束；工具权限仍然有效。',
    revised: '我在批准之前修改了计划。下面的版本完全取代此前的文本，请只执行这一版。',
    revisedLate:
      '我修改过计划，但批准时没有带上我的修改。下面的版本完全取代此前的文本。请从当前进度起按这一版继续，并改正与它不符的部分。',
    skills: names => `规划者用到了这些技能：${names}。开始之前，请加载本次工作需要的那些。`,
    goal: title =>
      `${title}——请把这份已批准的计划执行到底。用户的备注或之后的消息与计划不一致时，以备注和之后的消息为准。` +
      '下面先给出计划的全文；如果用户在批准时写了备注，备注附在计划的后面。',
    kept: '压缩把已批准的计划移出了你的上下文，下面原样再给出一次。请从当前进度继续，不要重复已完成的步骤。',
    keptRest: '压缩把随已批准计划一同给出的部分内容移出了你的上下文，下面原样再给出一次。',
    laterWins: '以上是批准时的内容。用户之后的消息优先于以上全部内容。如果工作已经完成，不要重新开始。',
    saidSince: '以下是计划写好之后，用户在这里说过的原话，按时间先后排列。它们不是新的请求，请遵守其中仍然适用的内容。',
    notRepeated: (count, chars) =>
      `摘要还取代了用户的另外 ${count} 条消息（共 ${chars} 个字符），因篇幅所限没有在这里重复。如果工作需要其原话，请让用户再说一遍。`,
    handedOff: sessionId =>
      `用户已批准你最新的计划，并把它交给另一个会话（${sessionId}）执行。不要在这里执行它，也不要再次提交。如果用户让你继续，请告知计划在哪里执行。只为新的需求做规划。`,
    handedOffSummary: '计划正在另一个会话中执行',
  },
}
