/** This file holds what an idle executor is told when it is sent on. */
import type { CheckResult, Language } from '../../contract.ts'
import type { Nudge } from '../../plan/work/stall.ts'
import { join } from '../quoting.ts'
import { describeCheck } from './check-wording.ts'

interface Wording {
  /** The chat shows the first line of each nudge. */
  nudges: Record<Nudge, string>
  thenReport: string
  afterCheck: string
  restored: string
  triesLeft(count: number): string
}

const WORDING: Record<Language, Wording> = {
  en: {
    nudges: {
      outage: 'Great Plan: trying again after the provider’s error.\nGo on with your task where you left off.',
      report:
        'Great Plan: your turn ended without a report.\nIf work is left, go on with it. If you need the user, ask your question and end your turn.',
      mend: 'Great Plan: the check failed on the files as they are now.\nMend the work, without weakening the check.',
      continue: 'Great Plan: the user clicked Continue.\nGo on with your task where you left off.',
      resume:
        'Great Plan: DSH was restarted, and the user has resumed the run.\nA call that was under way may not have finished, and background jobs may have ended. See how things stand, and go on with your task.',
      raised: 'Great Plan: the user has raised the run’s token limit.\nGo on with your task where you left off.',
    },
    thenReport: 'When it is finished, call finish_phase with "done". If you cannot go on, call it with "blocked".',
    afterCheck: 'The check has not passed yet.',
    restored: 'The user did not accept your changes to these files, and has put them back. Leave them as they are:',
    triesLeft: count => `Tries left: ${count}.`,
  },
  zh: {
    nudges: {
      outage: 'Great Plan：模型服务出错后再次尝试。\n请从中断处继续你的任务。',
      report: 'Great Plan：你没有报告就结束了本轮。\n如果还有工作，请继续。如果需要用户，请提出问题并结束本轮。',
      mend: 'Great Plan：以现在的文件运行检查，没有通过。\n请修正工作，不要削弱检查。',
      continue: 'Great Plan：用户点击了“继续”。\n请从中断处继续你的任务。',
      resume:
        'Great Plan：DSH 重启过，用户已恢复执行。\n当时正在进行的调用可能没有完成，后台任务也可能已经结束。请先确认现状，再继续你的任务。',
      raised: 'Great Plan：用户提高了本次执行的 token 上限。\n请从中断处继续你的任务。',
    },
    thenReport: '完成后，请调用 finish_phase 并报告 "done"；无法继续时报告 "blocked"。',
    afterCheck: '检查尚未通过。',
    restored: '用户没有接受你对以下文件的改动，并已将它们还原。请不要再改动它们：',
    triesLeft: count => `还可以尝试 ${count} 次。`,
  },
}

interface Situation {
  /**
   * This is the last check, if it is holding a report back. The user may have run it since, perhaps with another
   * command.
   */
  failedCheck: CheckResult | undefined
  triesLeft: number
  /** The user has put these tests back. */
  restored: string[]
  takesReports: boolean
}

export function nudgeText(nudge: Nudge, situation: Situation, language: Language): string {
  const { failedCheck, triesLeft, restored, takesReports } = situation
  const words = WORDING[language]
  const isAboutCheck = nudge !== 'outage' && nudge !== 'raised'
  return join(
    words.nudges[nudge],
    restored.length > 0 ? [words.restored, ...restored.map(path => `- ${JSON.stringify(path)}`)].join('\n') : undefined,
    isAboutCheck && failedCheck ? `${words.afterCheck} ${describeCheck(failedCheck, language)}` : undefined,
    failedCheck && (nudge === 'mend' || nudge === 'report') ? words.triesLeft(triesLeft) : undefined,
    takesReports ? words.thenReport : undefined,
  )
}
