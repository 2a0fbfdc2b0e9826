/** The port's session over one of DSH's agents. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { COMMANDS } from '../../contract.ts'
import type { Session } from '../port.ts'
import type { Activity } from './activity.ts'
import { contextSize, hasImages, holds, startingTokens, summarizeBefore } from './context.ts'
import { inEmptyTurn } from './empty-turn.ts'
import { filesOf } from './files.ts'
import { sessionHistory } from './history.ts'
import type { Line, SharedSession } from './line.ts'
import { LogReader } from './log.ts'
import { isFromUser, newMessage, readUserMessage } from './messages.ts'
import { permissionAt, permissionOf, setPermissionOf } from './permissions.ts'
import { find, need, on, unwrap } from './services.ts'
import type { Agent, Block, ImageRef, Message } from './shapes.ts'
import { runShell } from './shell.ts'
import { logAfter } from './steps.ts'
import type { Pruner } from './trim.ts'
import { sessionWork } from './work.ts'

/** Frozen, because Node adds a stack to an abort reason, and DSH then fails to log the end of the turn. */
const STOPPED_BY_USER = Object.freeze({ kind: 'user' } as const)

/** DSH's limit for the one-line summary of a notice. */
const SUMMARY_LENGTH = 120

export function createSession(
  ctx: Context,
  line: Line,
  agent: Agent,
  stockPruner: Pruner | Error,
  activity: Activity,
): Session {
  const { session, inbox } = agent
  const log = new LogReader(session, line)
  const waiting = (): Message[] => [...inbox.nextStep, ...inbox.nextTurn]
  // Steering puts it ahead of what the user has queued.
  const begin = (message: Message): void => (inbox.nextTurn.length > 0 ? agent.steer(message) : agent.followup(message))
  function notice(text: string, summary: string, id?: string): Message {
    const source = { ...line.source, form: 'notice', summary: summary.slice(0, SUMMARY_LENGTH).toWellFormed() }
    return { ...newMessage(text, source), ...(id && { id }) }
  }

  const shared: SharedSession = {
    ...sessionHistory(ctx, line, session, () => unwrap(find(ctx, 'toolResultPruner', agent)) ?? stockPruner),
    ...sessionWork(ctx, line, agent, log, activity),
    id: agent.id,
    files: filesOf(ctx, line, agent),
    running: () => agent.status === 'running',
    entries: () => log.entries(),
    openPlan() {
      const last = log.entries().findLast(({ type }) => type === 'plan' || type === 'verdict' || type === 'turn-end')
      return last?.type === 'plan' && last.origin.kind === 'review' && shared.running() ? last : undefined
    },
    watch(listener) {
      const disposers = [
        on(ctx, 'session/event', changed => {
          if (changed === session) listener()
        }),
        on(ctx, 'agent/status', change => {
          if (change.agent === agent) listener()
        }),
        activity.onRequest(agent, listener),
      ]
      return () => {
        for (const dispose of disposers) dispose()
      }
    },
    async flush() {
      await need(ctx, 'sessions').flush(session)
    },
    stop: () => agent.cancel(STOPPED_BY_USER, { keepInbox: true }),

    queued: () =>
      waiting()
        .filter(isFromUser)
        .map(message => readUserMessage(message, line)),
    withdraw: messageId => void inbox.remove(messageId),
    // Straight into the inbox, as `/plan` does it: `prompt` would have us decode and upload stored images again.
    async send({ deliveryId, text, images, follower }) {
      const attachments = images.map(({ attachment }): Block => ({ type: 'image', attachment: attachment as ImageRef }))
      const message = newMessage(text, { kind: 'user', rpcId: deliveryId }, attachments)
      if (follower) logAfter(ctx, agent, message, notice(follower.text, follower.summary))
      begin(message)
    },
    wake: (text, summary, id) => begin(notice(text, summary, id)),
    // Not through the inbox: DSH takes messages out of it and flushes before it logs them, and a crash there loses
    // them.
    inject({ deliveryId, text }) {
      const stopListening = on(ctx, 'agent/pre-step', (step, next) => {
        if (step.agent !== agent) return next()
        stopListening()
        session.append('user/message', newMessage(text, { kind: 'user', rpcId: deliveryId }), { surfaceOp: 'append' })
        return next()
      })
      return stopListening
    },
    addCard(text) {
      // Written as DSH writes a command's card. A real command would let anyone forge the proof of an execution.
      const commandId = `great-plan-${randomUUID()}`
      session.append('command/run', { commandId, name: COMMANDS.link, source: { kind: 'user' } })
      session.append('command/done', { commandId, kind: 'success', text })
    },
    storePausedGoal(objective) {
      const goals = need(ctx, 'goals', agent)
      if (goals.get(agent)) return
      // With no wait between the two, or DSH starts a round. As the agent, or on 0.2.x the pause stops its turn.
      need(ctx, 'agents').withInitiator(agent, () => {
        const { id, revision } = goals.create(agent, { objective })
        goals.pause(agent, { id, revision })
      })
    },
    completePausedGoal: objective => closePausedGoal(ctx, agent, objective, 'complete'),
    clearPausedGoal: objective => closePausedGoal(ctx, agent, objective, 'clear'),

    preset: () => find(ctx, 'agentPresets')?.composedPreset(agent.ctx) ?? null,
    location() {
      const project = session.header.cwd
      const workspace = find(ctx, 'workspaceRegistry')
        ?.list()
        .find(({ path, sessionIds }) => path === project && sessionIds.includes(agent.id))
      return { directory: line.directory(agent), project, workspaceId: workspace?.id ?? null }
    },
    archived: () => false,
    hasTool: name => find(ctx, 'tools')?.get(name, agent) !== undefined,
    shell: (command, timeoutMs, signal) => runShell(ctx, line, agent, command, timeoutMs, signal),
    inPlanMode() {
      const mode = find(ctx, 'planMode', agent)?.get(agent)
      return mode?.pending ?? mode?.active ?? false
    },
    canPlan: () => find(ctx, 'planMode', agent) !== undefined,
    setPlanMode: active => void need(ctx, 'planMode', agent).set(agent, active),
    hasImages: from => hasImages(line, agent, from),
    permission: () => permissionOf(ctx, line, agent),
    permissionAt: seq => permissionAt(ctx, line, agent, seq),
    setPermission: permission => setPermissionOf(ctx, line, agent, permission),

    canSummarize: () => find(ctx, 'compaction', agent) !== undefined,
    summarizeBefore: (plan, signal) => summarizeBefore(ctx, line, agent, plan, signal, own.review),
    inEmptyTurn: work => inEmptyTurn(ctx, line, agent, work),
    contextSize: plan => contextSize(ctx, line, agent, plan),
    startingTokens: preset => startingTokens(ctx, line, agent, preset),
    holds: (...sought) => holds(session.deriveMessages(), ...sought),
    remind: (text, summary, id) =>
      void session.append('user/message', notice(text, summary, id), { surfaceOp: 'append' }),
  }
  const own = line.ownMethods(agent, shared)
  return { ...shared, ...own }
}

function closePausedGoal(ctx: Context, agent: Agent, objective: string, how: 'complete' | 'clear'): void {
  const goals = need(ctx, 'goals', agent)
  const goal = goals.get(agent)
  if (goal?.phase === 'paused' && goal.objective === objective.trim())
    goals[how](agent, { id: goal.id, revision: goal.revision })
}
