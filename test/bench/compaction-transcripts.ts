/** The histories that the compaction benchmark loads. */
import { readFileSync } from 'node:fs'
import * as v from 'valibot'

const line = v.variant('role', [
  v.object({ role: v.literal('user'), text: v.string() }),
  v.object({
    role: v.literal('assistant'),
    text: v.string(),
    calls: v.array(v.object({ id: v.string(), name: v.string(), args: v.record(v.string(), v.unknown()) })),
  }),
  v.object({ role: v.literal('tool'), callId: v.string(), isError: v.boolean(), text: v.string() }),
])

export type Line = v.InferOutput<typeof line>

/** What every history ends in. None of the files is on disk, so Instant looks for their reads and spares none. */
export const PLAN = {
  rootCallId: 'bench-plan',
  plan: `# Plan\n\n${Array.from({ length: 20 }, (_, step) => `- Change \`src/scheduler/part-${step}.ts\`.`).join('\n')}`,
}

export function readTranscript(path: string): Line[] {
  return new TextDecoder()
    .decode(readFileSync(path))
    .split('\n')
    .flatMap((text, index) => {
      try {
        return text.trim() === '' ? [] : v.parse(line, JSON.parse(text))
      } catch (cause) {
        throw new Error(`${path}, line ${index + 1}: ${(cause as Error).message}`, { cause })
      }
    })
}

/** The history `times` over. Each copy's arguments are marked, so that the share of duplicate calls stays as it was. */
export const repeated = (lines: Line[], times: number): Line[] =>
  Array.from({ length: times }, (_, copy) =>
    lines.map(item => {
      if (item.role === 'assistant') {
        return {
          ...item,
          calls: item.calls.map(({ id, name, args }) => ({ id: `${id}-${copy}`, name, args: { ...args, copy } })),
        }
      }
      return item.role === 'tool' ? { ...item, callId: `${item.callId}-${copy}` } : item
    }),
  ).flat()

/** One turn of call groups: searches and reads of 100 to 25,000 characters, with some repeats and failures. */
export function planningRun(groups = 150): Line[] {
  let seed = 8472
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
  const lines: Line[] = [{ role: 'user', text: 'Plan how to move the scheduler onto the new queue.' }]
  for (let group = 0; group < groups; group++) {
    const calls = Array.from({ length: 1 + Math.floor(random() ** 2 * 3) }, (_, index) => {
      const path = `src/scheduler/part-${Math.floor(random() * 200)}.ts`
      const id = `call-${group}-${index}`
      return random() < 0.6
        ? { id, name: 'read', args: { file_path: path } }
        : { id, name: 'grep', args: { pattern: `enqueue${group}`, path } }
    })
    const text =
      random() < 0.5 ? `Finding ${group}: this module still owns a timer, so I will check who starts it.` : ''
    lines.push({ role: 'assistant', text, calls })
    for (const { id } of calls) {
      const isError = random() < 0.04
      const rows = Array.from(
        { length: Math.ceil(2 * 250 ** random()) },
        (_, row) => `${row}: export const job${row} = schedule('${id}')`,
      )
      lines.push({ role: 'tool', callId: id, isError, text: isError ? 'No such file.' : rows.join('\n') })
    }
  }
  return lines
}
