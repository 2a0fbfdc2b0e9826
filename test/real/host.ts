import { afterAll, afterEach, beforeAll, beforeEach, describe } from 'vitest'
import { readCard } from '../../host/contract/cards.ts'
import { DEFAULT_SETTINGS } from '../../host/contract/settings.ts'
import { Dsh, type DshOptions } from '../dsh/dsh.ts'

let shared: Dsh | undefined

/**
 * One real DSH for the whole file, or the one that `onOneDsh` gives it. After each test its model, faults and Great
 * Plan's settings are reset.
 */
export function useDsh(options: DshOptions = {}): Dsh {
  if (shared) return shared
  const dsh = new Dsh(options)
  beforeAll(async () => {
    await dsh.install()
    await dsh.start()
  })
  async function reset() {
    await dsh.fault('clear')
    if (options.greatPlan !== false) await dsh.api.get('settings.update', DEFAULT_SETTINGS)
  }
  // A DSH that a test left stopped starts again only if another test follows.
  beforeEach(async () => {
    if (!dsh.running) await dsh.start().then(reset)
  })
  afterEach(async () => {
    dsh.model.reset()
    if (dsh.running) await reset()
  })
  afterAll(() => dsh.dispose())
  return dsh
}

/** Runs these `*.cases.ts` files in order on one DSH, which spares each its own start. */
export function onOneDsh(files: Record<string, () => Promise<unknown>>): void {
  shared = useDsh()
  for (const [name, load] of Object.entries(files)) describe(name, async () => void (await load()))
}

export async function planned(dsh, planning?, options?) {
  const session = await dsh.session(options)
  return { session, review: await session.plan(planning) }
}

export const cards = session => session.events('command/done').flatMap(event => readCard(event.data.text) ?? [])

export const userTexts = session =>
  session
    .events('user/message')
    .filter(event => event.data.source.kind === 'user')
    .map(event => event.data.content.at(-1).text)

/** What Great Plan said there under its own source. */
export const ourTexts = session =>
  session
    .events('user/message')
    .filter(({ data: { source } }) => source.kind === 'great-plan')
    .map(({ data }) => data.content[0].text)

/** Every session of the source's workspace but the source. */
export const siblings = async session => (await session.others()).map(id => session.sibling(id))

export const sandboxOf = session => session.events('sandbox/mode').at(-1)?.data.mode
