/** Our own words to the executor. They follow the user's language so that the executor answers in it. */
import type { Language, Utterance } from '../contract.ts'

/** DSH's own words after an approval, which models already know. Never translated. */
export const CLOSING_LINE = 'Plan approved — plan mode exited; carry out the plan starting with your next step.'

export interface Runtime {
  directory: string
  platform: string
  time: string
  zone: string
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
  kept: string
}

export const WORDING: Record<Language, Wording> = {
  en: {
    intro: 'You are carrying out a plan that the user has reviewed and approved. The plan below is the whole scope of '
      + 'the work. The wait for approval is over, so do not plan again or ask whether to begin. Tool permissions still '
      + 'apply.',
    budget: 'Your token budget is unlimited. Do not shorten the work, skip checks or stop early to save tokens.',
    runtime: ({ directory, platform, time, zone }) => [
      'Runtime context:',
      `- Working directory: ${directory}`,
      `- Platform: ${platform}`,
      `- Time: ${time} (${zone})`,
      '- Earlier context was cleared. This message is all that remains of it.',
    ].join('\n'),
    earlier: 'What the user said before planning began, word for word. Treat it as standing constraints, not as new tasks.',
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
    kept: 'Compaction removed the approved plan from your context, so here it is again, unchanged. Go on from where the '
      + 'work stands: do not repeat finished steps, and let what the user said after approving take precedence.',
  },
  zh: {
    intro: '你要执行一份用户已经审阅并批准的计划。下面的计划就是本次工作的全部范围。等待批准的阶段已经结束，不要重新规划，也不要询问是否开始。工具权限仍然有效。',
    budget: '你的 token 预算不受限制。不要为了节省 token 而缩减工作、跳过检查或提前结束。',
    runtime: ({ directory, platform, time, zone }) => [
      '运行时上下文：',
      `- 工作目录：${directory}`,
      `- 平台：${platform}`,
      `- 时间：${time}（${zone}）`,
      '- 此前的上下文已被清除，只留下这条消息。',
    ].join('\n'),
    earlier: '以下是用户在开始规划之前说过的原话。请把它们当作持续有效的约束，而不是新的任务。',
    instructions: '以下是用户在规划期间说过的原话，按时间先后排列。',
    kinds: { message: '消息', feedback: '对计划草稿的反馈', answer: '回答', queued: '规划者尚未读到的消息' },
    question: 'Agent 的提问',
    images: numbers => `附图 ${numbers}`,
    note: '以下是用户批准时附加的备注。与计划不一致之处，以备注为准。',
    approvedLater: '我现在批准了最新的计划。等待批准的阶段已经结束；工具权限仍然有效。',
    kept: '压缩把已批准的计划移出了你的上下文，下面原样再给出一次。请从当前进度继续：不要重复已完成的步骤；用户在批准之后说的话优先于计划。',
  },
}
