/** The slash commands. Each answers with a card that the browser words. */
import { unescape } from 'node:querystring'
import * as v from 'valibot'
import { choosePlan } from '../approval/choose.ts'
import { compactOnly, execute, retry } from '../approval/execute.ts'
import { offerPlan } from '../approval/offer.ts'
import type { ApprovalServices } from '../approval/services.ts'
import { standingOf, unsettledRunIn } from '../approval/standing.ts'
import { type Card, COMMANDS, type Execution, type Language, writeCard } from '../contract.ts'
import { failureOf, Refusal } from '../contract/refusal.ts'
import { planRequests } from '../contract/requests.ts'
import type { Command, Session } from '../dsh/port.ts'
import { unsubmittedAnswer } from '../plan/answer.ts'
import { receivedIn } from '../plan/kept.ts'
import { latestPlan } from '../plan/plans.ts'
import { contenders } from '../plan/rivals.ts'
import { readPlanFile } from '../revision/plan-file.ts'
import { atWorkBeside } from '../runs/files/beside.ts'
import { latestSubject } from '../session/subject.ts'

/**
 * A description is one plain string for all pages, so the commands are registered anew in the language of the latest.
 */
export function offerCommands(services: ApprovalServices): (language: Language) => void {
  const { page, dsh } = services
  const register = () => commandsOf(services, page.language).map(dsh.addCommand)
  let disposers = register()
  return language => {
    if (language === page.language) return
    page.language = language
    for (const dispose of disposers) dispose()
    disposers = register()
  }
}

function commandsOf(services: ApprovalServices, language: Language): Command[] {
  return [
    {
      name: COMMANDS.open,
      description: { en: 'Execution options for the latest plan, or a file', zh: '打开最新计划或某个文件的执行选项' }[
        language
      ],
      hint: '[<plan.md>]',
      run: answering((session, input) => openPlan(services, session, input)),
    },
    {
      name: COMMANDS.compact,
      description: {
        en: 'Compact the history before the plan, without approving',
        zh: '压缩计划之前的历史，不批准计划',
      }[language],
      run: answering(async (session, input, signal) => {
        refuseArguments(input)
        const mode = services.preferences.settings().compactionMode
        return {
          kind: 'compacted',
          mode,
          ...(await compactOnly(services, latestSubject(session).plan.review, mode, signal)),
        }
      }),
    },
    {
      name: COMMANDS.execute,
      description: { en: 'Run a named plan in a fresh session, or retry', zh: '在新会话中执行指定的计划，或重试' }[
        language
      ],
      hint: '[<session> <call> <plan hash> [en|zh]]',
      run: answering(async (session, input) => {
        const { sessionId, warnings } = await executeNamed(services, session, input)
        const beside = atWorkBeside(services.runs.list(), session).filter(other => other.sessionId !== sessionId)
        return { kind: 'executed', sessionId, warnings, ...(beside.length > 0 && { beside }) }
      }),
    },
  ]
}

function answering(work: (...call: Parameters<Command['run']>) => Promise<Card>): Command['run'] {
  return (session, ...rest) =>
    work(session, ...rest).then(
      card => ({ ok: true, text: writeCard(card) }),
      (error: unknown) => ({
        ok: false,
        text: writeCard({ kind: 'failed', failure: failureOf(error), ...(session.running() && { inTurn: true }) }),
      }),
    )
}

async function openPlan(
  services: Pick<ApprovalServices, 'dsh' | 'runs' | 'operations'>,
  session: Session,
  input: string,
): Promise<Card> {
  // An answer takes the place of a submitted plan that can still run only when the user chooses it.
  const submittedWaits = contenders(session.id, session.entries()).length === 1
  const answer = session.running() || submittedWaits ? undefined : unsubmittedAnswer(session.entries())
  if (input.trim() !== '') await offerPlan(services, session, await readPlanFile(session, input))
  else if (answer) await offerPlan(services, session, { plan: answer.text, writtenAt: answer.at })
  const plan = latestPlan(session.id, session.entries())
  const card = plan ? { kind: 'open' as const, review: plan.review, title: plan.title } : receivedIn(session.entries())
  if (!card) throw new Refusal('no-plan')
  return card
}

function refuseArguments(input: string): void {
  if (input.trim() !== '') throw new Refusal('command-takes-no-arguments')
}

/** With no arguments it only retries: a plan is never approved without being named. */
async function executeNamed(services: ApprovalServices, session: Session, input: string): Promise<Execution> {
  const { plan } = latestSubject(session)
  const unfinished = async (): Promise<boolean> =>
    unsettledRunIn(await standingOf(services, latestSubject(session))) !== undefined
  if (input.trim() === '') {
    if (!(await unfinished())) throw new Refusal('command-usage')
    return retry(services, plan.review)
  }

  const [sessionId, callId, planHash, language, ...extra] = input
    .trim()
    .split(/\s+/)
    .map(word => unescape(word))
  const parsed = v.safeParse(planRequests.execute, {
    route: 'fresh',
    review: { sessionId, callId, planHash },
    language: language?.toLowerCase(),
  })
  if (!parsed.success || extra.length > 0) throw new Refusal('command-usage')
  if (sessionId !== session.id) throw new Refusal('plan-changed')
  await choosePlan(services, parsed.output.review)
  return (await unfinished()) ? retry(services, parsed.output.review) : execute(services, parsed.output)
}
