/** Reads a session's log as messages, and writes replacements the way DSH's own pruner does. */
import { randomUUID } from 'node:crypto'
import { Refusal } from '../../refusal.ts'
import type { Archive, History, Message, Write } from './port.ts'
import type { Dialect, HostEvent, HostMessage, HostSession, Meter } from './shapes.ts'

type Reader = ReturnType<Dialect['reader']>

const loggedMessage = (event: HostEvent) => (event.data.message ?? event.data) as HostMessage

function rootOf(event: HostEvent, read: Reader): number {
  const source = event.surfaceOp === 'append' ? undefined : event.sourceEventSeqs?.[0]
  if (source === undefined) return event.seq
  const earlier = read(source)
  return earlier ? rootOf(earlier, read) : source
}

function messageOf(dialect: Dialect, event: HostEvent, message: HostMessage, read: Reader): Message {
  const { seq, data: { turn } } = event
  if (event.type === 'tool/result') {
    const { content, isError = false, sealed } = dialect.resultOf(message)
    return { seq, rootSeq: rootOf(event, read), type: 'tool', content, turn, callId: message.source.callId, isError, sealed }
  }
  const type = event.type === 'assistant/message' ? 'assistant' : message.source.kind === 'user' ? 'user' : 'context'
  return { seq, rootSeq: seq, type, content: message.content, turn, isError: false }
}

export function openLog(dialect: Dialect, meter: Meter) {
  const tokensOf = (message: HostMessage | null) => message ? meter.estimateMessage(message) : 0

  function history(
    events: readonly HostEvent[],
    derive: HostSession['deriveEventMessage'],
    read: Reader,
    trim: History['trim'],
  ): History {
    return {
      messages: events.map(event => {
        const sent = derive(event)
        return { ...messageOf(dialect, event, sent ?? loggedMessage(event), read), tokens: tokensOf(sent) }
      }),
      price: (type, content) =>
        meter.estimateMessage(type === 'fold' ? { content } : dialect.withResult({ content: [] }, content)),
      trim,
    }
  }

  return {
    live(session: HostSession, trim: History['trim']): History {
      const read = dialect.reader(session)
      return history(session.surface.nodes.map(seq => read(seq)!), event => session.deriveEventMessage(event), read, trim)
    },

    stored(surface: readonly HostEvent[], trim: History['trim']): History {
      const derive = (event: HostEvent) =>
        event.type !== 'user/message' && loggedMessage(event).content.length === 0 ? null : loggedMessage(event)
      return history(surface, derive, () => undefined, trim)
    },

    write(session: HostSession, writes: readonly Write[]): void {
      const read = dialect.reader(session)
      assertReplaceable(session, read)
      for (const { type, seqs, content } of writes) {
        const events = seqs.map(seq => read(seq)!)
        const [first, start, end] = [events[0]!, seqs[0]!, seqs.at(-1)!]
        const placement = { surfaceOp: dialect.replace(start, end), sourceEventSeqs: seqs }
        // The meter subtracts this price from the replacement that directly follows it.
        session.append('compaction/prune', {
          shadowedRange: { start, end },
          shadowedSeqs: seqs,
          shadowedTokenCount: events.reduce((sum, event) => sum + tokensOf(session.deriveEventMessage(event)), 0),
        })
        if (type === 'fold') {
          session.append('user/message', { id: randomUUID(), role: 'user', content, source: dialect.foldSource }, placement)
        } else {
          const message = dialect.withResult(loggedMessage(first), content)
          session.append('tool/result', { ...first.data, message }, placement)
        }
      }
    },
  }
}

/** A replacement outside a turn can make the log unloadable, and one during a summary makes the summary fail. */
function assertReplaceable(session: HostSession, read: Reader): void {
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

export function archiveOf(dialect: Dialect, session: HostSession): Archive {
  const read = dialect.reader(session)
  const originals: Message[] = []
  for (let seq = 0; seq < session.seq; seq++) {
    const event = read(seq)!
    if (event.surfaceOp === 'append') originals.push(messageOf(dialect, event, loggedMessage(event), read))
  }
  return { originals, visible: new Set(session.surface.nodes) }
}
