/** Races hand-offs on the real DSH, counts executions on disk, and watches the plugin's memory. */
import { setTimeout as sleep } from 'node:timers/promises'
import { executeCommand } from '../../../host/client-contract.ts'
import { type Dsh, startDsh } from '../../dsh/dsh.ts'
import { MARKER } from '../../dsh/script.ts'
import { approvalsOnDisk, occurrences } from '../../dsh/outcome.ts'
import type { Figure } from '../report.ts'

const RIVALS = ['native', 'in-place', 'twin', 'other-fresh', 'command'] as const

/** A fresh hand-off against one rival. The rival and its head start cycle, so every run is the same. */
async function race(dsh: Dsh, round: number) {
  const session = await dsh.session()
  const review = await session.plan({ steps: [] })
  const question = await session.question()
  const execute = (request: object) => dsh.api.ask('execute', { review, ...request })
  const rival = {
    'native': () => dsh.api.respond(question, { selected: ['Approve'] }),
    'in-place': () => execute({ route: 'in-place' }),
    'twin': () => execute({ route: 'fresh' }),
    'other-fresh': () => execute({ route: 'fresh', note: 'A second tab.' }),
    'command': () => session.command(executeCommand(review)),
  }[RIVALS[round % RIVALS.length]!]
  const headStartMs = ((round * 7) % 41) - 10
  const [reply] = await Promise.all([
    sleep(Math.max(0, -headStartMs)).then(() => execute({ route: 'fresh' })),
    sleep(Math.max(0, headStartMs)).then(rival),
  ])

  const where = reply.ok ? reply.value.sessionId : reply.failure.sessionId
  if (!where) throw new Error(`Round ${round} was not told where the plan runs: ${JSON.stringify(reply)}`)
  await session.sibling(where).executed()
  dsh.model.reset()
  return { session, won: reply.ok as boolean }
}

/** These functions build the first message, the goal and the link cards, which DSH then keeps in its logs. */
const LOGGED_TEXT = ['firstMessage', 'join', 'writeCard']

async function liveMemory(dsh: Dsh) {
  const { all, own } = await dsh.probe('liveBytes', { source: 'dsh-great-plan' })
  const kB = (names: string[]) => names.reduce((sum, name) => sum + (own[name] ?? 0), 0) / 1000
  const logged = kB(LOGGED_TEXT)
  return { plugin: kB(Object.keys(own)) - logged, logged, all: all / 1000 }
}

export async function soakRaces(count: number): Promise<Figure[]> {
  const dsh = await startDsh()
  try {
    await dsh.probe('trackAllocations')
    const races = []
    // Growth is measured over the second half, when nothing is warming up any more.
    const half = Math.floor(count / 2)
    let atHalf = await liveMemory(dsh)
    for (let round = 1; round <= count; round++) {
      races.push(await race(dsh, round))
      if (round === half) atHalf = await liveMemory(dsh)
      if (round % 50 === 0) console.error(`${round} races`)
    }
    const atEnd = await liveMemory(dsh)

    // Counted at the end, so that an execution that started late is seen.
    const executions = []
    for (const { session } of races) {
      executions.push([(await approvalsOnDisk(session)).length, occurrences(session.marker(), MARKER)])
    }
    const growth = (key: keyof typeof atEnd) => (atEnd[key] - atHalf[key]) / (count - half)
    return [
      { name: 'Races', value: count },
      { name: '  won or shared by the hand-off', value: races.filter(({ won }) => won).length },
      { name: '  doubled', value: executions.filter(counts => Math.max(...counts) > 1).length, target: 0 },
      { name: '  lost', value: executions.filter(counts => Math.min(...counts) < 1).length, target: 0 },
      { name: "The plugin's live memory, at the end", value: atEnd.plugin, unit: ' kB' },
      // In a short run, compiled code outweighs any leak.
      {
        name: `Growth per race over the last ${count - half}: the plugin`,
        value: growth('plugin'),
        unit: ' kB',
        target: half >= 100 ? 1 : undefined,
      },
      { name: "  the text that it wrote to DSH's logs", value: growth('logged'), unit: ' kB' },
      { name: '  all of DSH, which keeps every session live', value: growth('all'), unit: ' kB' },
    ]
  } finally {
    await dsh.dispose()
  }
}
