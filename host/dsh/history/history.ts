/** Reads a session's log as messages, and writes replacements the way DSH's own pruner does. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { Refusal } from '../../contract/refusal.ts'
import { OUR_SOURCE } from '../log/messages.ts'
import type { History, Message, SessionHistory } from '../port.ts'
import { need, unwrap } from '../runtime/services.ts'
import type { Block, DshSession, LogEvent, Message as DshMessage } from '../runtime/shapes.ts'
import { AS_LOGGED, type Numbering } from '../upgrade/numbering.ts'
import { managerLoaded } from './manager.ts'
import { type Pruner, trimWith } from './trim.ts'

type Reader = DshSession['eventAt']
type Derive = DshSession['deriveEventMessage']

const loggedMessage = ({ data }: LogEvent): DshMessage =>
  (data as { message?: DshMessage }).message ?? (data as DshMessage)

function rootOf(event: LogEvent, read: Reader): number {
  const source = event.surfaceOp === 'append' ? undefined : event.sourceEventSeqs?.[0]
  if (source === undefined) return event.seq
  const earlier = read(source)
  return earlier ? rootOf(earlier, read) : source
}

function messageOf(event: LogEvent, message: DshMessage, read: Reader, { known }: Numbering): Message {
  const [seq, time] = [known(event.seq), event.time]
  const { turn } = event.data as { turn?: number }
  if (event.type === 'tool/result') {
    const { id, content, isError = false } = message
    return {
      seq,
      rootSeq: known(rootOf(event, read)),
      type: 'tool',
      content,
      turn,
      time,
      callId: message.source.callId,
      isError,
      // A log does not load if a fork's stand-in for a result was rewritten twice, or into more than one block.
      sealed: id?.startsWith('forked-tool-result-'),
    }
  }
  const type = event.type === 'assistant/message' ? 'assistant' : message.source.kind === 'user' ? 'user' : 'context'
  return { seq, rootSeq: seq, type, content: message.content, turn, time, isError: false }
}

function historyOf(
  ctx: Context,
  pruner: Pruner | Error,
  surface: readonly LogEvent[],
  derive: Derive,
  read: Reader,
  numbering: Numbering,
): History {
  const meter = unwrap(need(ctx, 'tokenMeter'))
  return {
    messages: surface.map(event => {
      const sent = derive(event)
      return Object.assign(messageOf(event, sent ?? loggedMessage(event), read, numbering), {
        tokens: sent ? meter.estimateMessage(sent) : 0,
      })
    }),
    price: content => meter.estimateMessage({ content: content as Block[] }),
    trim: trimWith(ctx, pruner),
    managerLoaded: managerLoaded(ctx),
  }
}

/** For a session that is not awake. */
export async function storedHistory(ctx: Context, sessionId: string, pruner: Pruner | Error): Promise<History> {
  const { events } = await need(ctx, 'sessionQuery')
    .readSurface(sessionId)
    .catch((error: { code?: string }) => {
      throw error.code === 'SESSION_QUERY_SESSION_NOT_FOUND' ? new Refusal('session-not-found') : error
    })
  const derive: Derive = event =>
    event.type !== 'user/message' && loggedMessage(event).content.length === 0 ? null : loggedMessage(event)
  return historyOf(ctx, pruner, events, derive, () => undefined, AS_LOGGED)
}

export function sessionHistory(
  ctx: Context,
  session: DshSession,
  pruner: () => Pruner | Error,
  numbering: Numbering = AS_LOGGED,
): SessionHistory {
  const read: Reader = seq => session.eventAt(seq)
  return {
    history() {
      return historyOf(
        ctx,
        pruner(),
        session.surface.nodes.map(seq => read(seq)!),
        event => session.deriveEventMessage(event),
        read,
        numbering,
      )
    },

    write(writes) {
      const meter = unwrap(need(ctx, 'tokenMeter'))
      assertReplaceable(session, read)
      for (const { type, seqs: known, content } of writes) {
        const seqs = known.map(numbering.logged)
        const events = seqs.map(seq => read(seq)!)
        const [first, start, end] = [events[0]!, seqs[0]!, seqs.at(-1)!]
        const placement = { surfaceOp: { op: 'replace', startSeq: start, endSeq: end }, sourceEventSeqs: seqs }
        const sent = events.flatMap(event => session.deriveEventMessage(event) ?? [])
        // The meter subtracts this price from the replacement that directly follows it.
        session.append('compaction/prune', {
          shadowedRange: { start, end },
          shadowedSeqs: seqs,
          shadowedTokenCount: sent.reduce((sum, message) => sum + meter.estimateMessage(message), 0),
        })
        if (type === 'fold') {
          session.append('user/message', { id: randomUUID(), role: 'user', content, source: OUR_SOURCE }, placement)
        } else {
          session.append(
            'tool/result',
            { ...(first.data as object), message: { ...loggedMessage(first), content } },
            placement,
          )
        }
      }
    },

    archive() {
      const originals: Message[] = []
      for (let seq = 0; seq < session.seq; seq++) {
        const event = read(seq)!
        if (event.surfaceOp === 'append') originals.push(messageOf(event, loggedMessage(event), read, numbering))
      }
      return { originals, visible: new Set(session.surface.nodes.map(numbering.known)) }
    },
  }
}

/** A replacement outside a turn can make the log unloadable, and one during a summary makes the summary fail. */
function assertReplaceable(session: DshSession, read: Reader): void {
  let summaryEnded = false
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const { type } = read(seq)!
    if (type === 'turn/start') return
    if (type === 'turn/end') break
    if (type === 'compaction/end') summaryEnded = true
    if (type === 'compaction/start' && !summaryEnded) throw new Refusal('compaction-busy')
  }
  throw new Refusal('compaction-busy', { detail: 'no open turn' })
}
