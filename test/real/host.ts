import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll } from 'vitest'
import { readCard } from '../../host/contract.ts'
import { Dsh, type DshOptions, testPlugin } from '../dsh/dsh.ts'
import { APPROVAL } from '../dsh/script.ts'

export const PRO = { provider: 'deepseek-official', model: 'deepseek-v4-pro', effort: 'low' }

/** One real DSH for the whole file. */
export function useDsh({ plugins = [], ...options }: DshOptions = {}): Dsh {
  const dsh = new Dsh({ ...options, plugins: [testPlugin('providers'), ...plugins] })
  beforeAll(async () => {
    await dsh.install()
    await dsh.start()
  }, 600_000)
  afterEach(() => dsh.model.reset())
  afterAll(() => dsh.dispose())
  return dsh
}

export const FAULTS = join(import.meta.dirname, 'plugins/faults')

export const arm = (dsh, fault) => dsh.api.rpc('/faults', 'arm', fault)

export async function planned(dsh, planning?, options?) {
  const session = await dsh.session(options)
  return { session, review: await session.plan(planning) }
}

export const standing = async session => (await session.dsh.api.get('status', { sessionId: session.id })).plan.standing

export const cards = session => session.events('command/done').flatMap(event => readCard(event.data.text) ?? [])

export const userTexts = session => session.events('user/message')
  .filter(event => event.data.source.kind === 'user')
  .map(event => event.data.content.at(-1).text)

/** Every session of the source's workspace but the source. */
export async function siblings(session) {
  const { items } = await session.dsh.api.call('session.list')
  return items
    .filter(item => item.cwd === session.workspace.path && item.sessionId !== session.id)
    .map(item => session.sibling(item.sessionId))
}

/** The sessions whose log on disk holds a first message, once for each such message. */
export async function deliveries(session) {
  return (await siblings(session)).flatMap(other => userTexts(other).filter(text => text.endsWith(APPROVAL)).map(() => other.id))
}

export const sandboxOf = session => session.events('sandbox/mode').at(-1)?.data.mode

export const storageFile = dsh => join(dsh.home, 'storages', 'great_plan.json')

export const storedReceipts = dsh => JSON.parse(readFileSync(storageFile(dsh), 'utf8')).tables.receipts
