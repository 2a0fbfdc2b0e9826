/** This file holds our own words around what the user said in a run, and for how its phases stand. */
import type { Language, PhaseStatus } from '../../contract.ts'

interface Wording {
  said: string
  during(phase: string): string
  duringRun: string
  followedUp: string
  repeated: string
  occasions: Record<'note' | 'executor' | 'assessment', string>
  imagesLeft(count: number): string
  states: Record<PhaseStatus['state'], string>
  marked: string
  noNotes: string
}

export const RUN_WORDING: Record<Language, Wording> = {
  en: {
    said:
      'What the user said to the executors before you, word for word and oldest first. Follow what still applies, also where it differs ' +
      'from the plan. What concerned only their work is no task of yours.',
    during: phase => `During phase ${phase}`,
    duringRun: 'During the run',
    repeated:
      'What the user said while the plan below was run before, word for word and oldest first. Follow what still ' +
      'applies, also where it differs from the plan.',
    followedUp:
      'What the user said about the run that this plan follows up, word for word and oldest first. Follow what still applies. ' +
      'Where it differs from the plan or the note below, those are newer.',
    occasions: {
      note: 'Note for that run',
      executor: 'Said to its executor',
      assessment: 'Asked of the planner afterwards',
    },
    imagesLeft: count => `images not attached here: ${count}`,
    states: {
      'waiting': 'not started',
      'running': 'still running',
      'retrying': 'not finished',
      'undoing': 'partly undone',
      'needs-you': 'not finished',
      'done': 'done',
      'blocked': 'blocked',
      'failed': 'failed',
    },
    marked: 'marked done by the user',
    noNotes: '(No notes.)',
  },
  zh: {
    said: '以下是用户对此前各执行者说过的原话，按时间先后排列。仍然适用的请照办，即使与计划不一致；只涉及它们那部分工作的，不是你的任务。',
    during: phase => `第 ${phase} 阶段期间`,
    duringRun: '执行期间',
    repeated: '以下是用户在下面这份计划此前执行期间说过的原话，按时间先后排列。仍然适用的请照办，即使与计划不一致。',
    followedUp:
      '以下是用户就这份后续计划之前的那次执行说过的原话，按时间先后排列。仍然适用的请照办；与下面的计划或备注不一致时，以较新的计划和备注为准。',
    occasions: { note: '那次执行的备注', executor: '对那次的执行者所说', assessment: '事后向规划者提出' },
    imagesLeft: count => `另有 ${count} 张图片未附在这里`,
    states: {
      'waiting': '未开始',
      'running': '仍在执行',
      'retrying': '未完成',
      'undoing': '已部分撤销',
      'needs-you': '未完成',
      'done': '已完成',
      'blocked': '受阻',
      'failed': '失败',
    },
    marked: '由用户标记为完成',
    noNotes: '（没有说明。）',
  },
}
