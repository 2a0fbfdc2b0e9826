import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll } from 'vitest'
import { readCard } from '../../host/contract/cards.ts'
import { DEFAULT_SETTINGS } from '../../host/contract/settings.ts'
import { Dsh, type DshOptions } from '../dsh/dsh.ts'

/** One real DSH for the whole file. After each test its model, faults and Great Plan's settings are reset. */
export function useDsh(options: DshOptions = {}): Dsh {
  const dsh = new Dsh(options)
  beforeAll(async () => {
    await dsh.install()
    await dsh.start()
  })
  afterEach(async () => {
    dsh.model.reset()
    if (!dsh.running) await dsh.start()
    await dsh.fault('clear')
    if (options.greatPlan !== false) await dsh.api.get('settings.update', DEFAULT_SETTINGS)
  })
  afterAll(() => dsh.dispose())
  return dsh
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

/** Every session of the source's workspace but the source. */
export const siblings = async session => (await session.others()).map(id => session.sibling(id))

export const sandboxOf = session => session.events('sandbox/mode').at(-1)?.data.mode

const storageFile = dsh => join(dsh.home, 'storages', 'great_plan.json')

export const storedTables = dsh => JSON.parse(readFileSync(storageFile(dsh), 'utf8')).tables

export const receiptOf = (session, tables = storedTables(session.dsh)) =>
  Object.values<any>(tables.receipts).find(({ review }) => review.sessionId === session.id)

/** Stops DSH, lets `edit` change Great Plan's stored tables, and starts it again. */
export async function restartWith(dsh, edit) {
  await dsh.stop()
  const stored = JSON.parse(readFileSync(storageFile(dsh), 'utf8'))
  edit(stored.tables)
  writeFileSync(storageFile(dsh), JSON.stringify(stored))
  await dsh.start()
}
