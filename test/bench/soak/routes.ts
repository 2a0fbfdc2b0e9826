/** For the kill soak: a plan with a note on each route, from a waiting review and from a dismissed one. */
import { ROUTES } from '../../dsh/choices.ts'
import type { Dsh } from '../../dsh/dsh.ts'
import { approvalsOnDisk, occurrences } from '../../dsh/outcome.ts'
import { APPROVAL, explore, longExploration, MARKER, PLAN } from '../../dsh/script.ts'
import { until } from '../../dsh/until.ts'
import type { Fault, Scenario, Trial } from './kills.ts'

const NOTE = 'Leave README.md alone. 别动 README。'

async function prepare(dsh: Dsh, route: { route: string }, dismissed: boolean): Promise<Trial> {
  const session = await dsh.session()
  const review = await session.plan({
    steps: route === ROUTES.instant ? longExploration() : route === ROUTES.summary ? [explore()] : [],
  })
  if (dismissed) await session.dismiss()
  // The browser keeps the note until DSH has answered, and no longer.
  let noteInBrowser = NOTE

  async function executorRequests() {
    const ids = [session.id, ...(await session.others())]
    return ids
      .flatMap(id => session.sibling(id).requests())
      .filter(({ planMode, text }) => !planMode && text.includes(APPROVAL))
  }

  return {
    async start() {
      const { sessionId } = await dsh.api.get('execute', { ...route, review, note: NOTE })
      noteInBrowser = ''
      await until('the executor', () => !dsh.running || dsh.model.received({ sessionId, planMode: false }).length > 0)
    },

    async finish() {
      const standing = await until('recovery', () =>
        session.standing().then(found => found.state !== 'working' && found),
      )
      const hadStarted = (await executorRequests()).length > 0
      let sessionId = standing.sessionId
      if (standing.state === 'executed') {
        const executor = session.sibling(sessionId)
        await executor.send('Go on.')
        await until('the executor to go on', () => executor.requests().at(-1)?.text.includes('Go on.'))
        await executor.idle()
      } else {
        // A history that was compacted before the kill has nothing left to compact.
        const again = { review, route: route === ROUTES.fresh ? 'fresh' : 'in-place', note: noteInBrowser }
        ;({ sessionId } = await (standing.state === 'reopenable'
          ? dsh.api.get('execute', again)
          : dsh.api.get('retry', { review })))
        await session.sibling(sessionId).executed()
      }

      const requests = await executorRequests()
      const places = new Set([...(await approvalsOnDisk(session)), ...requests.map(request => request.sessionId)])
      const faults: Record<Fault, boolean> = {
        'plan doubled':
          places.size > 1 || occurrences(session.marker(), MARKER) > 1 || (hadStarted && standing.state !== 'executed'),
        'plan lost': !requests.at(-1)?.text.includes(PLAN),
        'note lost': requests.some(({ text }) => !text.includes(NOTE)),
      }
      return { found: standing.state, faults: (Object.keys(faults) as Fault[]).filter(fault => faults[fault]) }
    },
  }
}

export const ROUTE_SCENARIOS: Scenario[] = Object.entries(ROUTES).flatMap(([name, route]) => [
  { name, prepare: dsh => prepare(dsh, route, false) },
  { name: `${name}, reopened`, prepare: dsh => prepare(dsh, route, true) },
])
