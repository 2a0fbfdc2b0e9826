// Whatever an executor and the user do in turn, no undo costs the user a line that they wrote.
import { command, finish, Scripted } from './scripted.ts'
import { rmSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { prune } from '../../../host/runs/files/prune.ts'

const RUNS = Number(process.env.PROPERTY_RUNS ?? 10)
const PHASES = 2
const PATHS = ['shared', 'old-1', 'new', '目录/deep file']

const path = fc.constantFrom(...PATHS)
const kind = (name: string, fields = {}) => fc.record({ kind: fc.constant(name), ...fields })
const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))

const userWrite = kind('user writes', { path })
const steps = fc.array(
  weighted(
    [4, userWrite],
    [3, kind('command appends', { path })],
    [1, kind('command deletes', { path })],
    [2, kind('command renames', { path, to: path })],
    [1, kind('user writes during a command', { path })],
    [1, kind('another session edits during a command', { path })],
    [1, kind('tool replaces', { path })],
    [1, kind('user writes during an edit', { path })],
  ),
  { minLength: 2, maxLength: 5 },
)
const position = fc.nat(PHASES - 1)
const choices = { ticked: fc.subarray(PATHS, { maxLength: 2 }), unticked: fc.subarray(PATHS, { maxLength: 1 }) }
const move = weighted(
  [2, userWrite],
  [2, kind('next phase', { steps })],
  [1, kind('chat', { steps })],
  [3, kind('undo', { position, ...choices })],
  [2, kind('redo', { position, steps, ...choices })],
  [2, kind('undo the undo', choices)],
  [1, kind('bring back', { which: fc.nat(), ...choices })],
  [1, kind('restart')],
)
const histories = fc.record({ first: steps, moves: fc.array(move, { minLength: 4, maxLength: 8 }) })

/** The executor renames a file that it made and the user wrote in. */
const EXAMPLE = {
  first: [
    { kind: 'command appends', path: 'new' },
    { kind: 'user writes', path: 'new' },
    { kind: 'command renames', path: 'new', to: '目录/deep file' },
  ],
  moves: [{ kind: 'undo', position: 0, ticked: [], unticked: [] }],
}

/** Plays a history, and keeps an account of each line. No two lines are alike. */
class Account {
  /** The user wrote these between the executor's calls, and neither it nor a tick has removed them. */
  readonly firm = new Set<string>()
  /** The undos have removed these, whoever wrote them. */
  readonly removed = new Set<string>()
  /** The executor has moved these to another file. */
  readonly #moved = new Set<string>()
  readonly world: Scripted
  #count = 0

  constructor(world: Scripted) {
    this.world = world
  }

  linesIn = (paths = PATHS): string[] => paths.flatMap(one => this.world.read(one)?.match(/^line .*/gm) ?? [])

  #append(to: string, author: string, text = this.world.read(to) ?? ''): string {
    const line = `line ${this.#count++} by ${author}`
    this.world.project.write({ [to]: `${text}\n${line}\n` })
    return line
  }

  userWrites = (to: string) => void this.firm.add(this.#append(to, 'the user'))

  #release(paths: string[]): void {
    for (const line of this.linesIn(paths)) this.firm.delete(line)
  }

  #delete(one: string): void {
    this.#release([one])
    rmSync(this.world.project.at(one), { force: true })
  }

  #rename(from: string, to: string): void {
    const text = this.world.read(from)
    if (text === undefined || this.world.read(to) !== undefined) return
    for (const line of this.linesIn([from])) this.#moved.add(line)
    rmSync(this.world.project.at(from))
    this.world.project.write({ [to]: text })
  }

  stepOf({ kind, path, to }) {
    const { host } = this.world
    const editing = (paths, work) => session => host.act(session, work, paths)
    return {
      'user writes': () => this.userWrites(path),
      'command appends': command(() => this.#append(path, 'the executor')),
      'command deletes': command(() => this.#delete(path)),
      'command renames': command(() => this.#rename(path, to)),
      'user writes during a command': command(() => this.#append(path, 'the user, in a command')),
      'another session edits during a command': command(() =>
        editing([path], () => this.userWrites(path))(host.load('source')),
      ),
      'tool replaces': editing([path], () => (this.#release([path]), this.#append(path, 'the executor', ''))),
      'user writes during an edit': editing(['elsewhere'], () => this.userWrites(path)),
    }[kind]
  }

  /** Runs `write`, which has the host change files, and accounts for what went. It calls back before any executor acts. */
  async takingBack({ ticked, unticked }, write: (settle: () => void) => Promise<unknown>): Promise<void> {
    const before = this.linesIn()
    // Unticking one end of a move is the user's own choice.
    const mayGo = new Set([...this.linesIn(ticked), ...(unticked.length > 0 ? this.#moved : [])])
    let gone: string[] | undefined
    const settle = () => void (gone ??= before.filter(line => !this.linesIn().includes(line)))
    await write(settle)
    settle()
    for (const line of gone!) {
      this.removed.add(line)
      if (mayGo.has(line)) this.firm.delete(line)
    }
  }

  /** Empties the project, and brings back what each undo has kept. */
  async restorable(run): Promise<string[]> {
    const { world } = this
    const found = this.linesIn()
    for (const { at } of (await world.tab()).undo.kept) {
      for (const one of PATHS) rmSync(world.project.at(one), { force: true })
      const { digest } = await world.get('run.bringBackPreview', { run, at })
      await world.do('run.bringBack', { run, at, digest, paths: PATHS })
      found.push(...this.linesIn())
    }
    return found
  }
}

/** A move that the tab does not offer is left out. */
async function play(account: Account, { kind, path, steps = [], position, ticked, unticked, which }): Promise<void> {
  const { world } = account
  const { ref: run, undo, can, position: next } = await world.tab()
  const turn = steps.map(step => account.stepOf(step))
  const consent = async target => ({ ...(await world.consent(run, target)), overwrite: ticked, keep: unticked })
  switch (kind) {
    case 'user writes':
      return account.userWrites(path)
    case 'next phase':
      world.says(next + 1, [...turn, finish()])
      return can.next && world.start(can.next)
    case 'chat': {
      const { phases } = await world.tab()
      const place = world.starts.findIndex(({ sessionId }) => sessionId === phases.at(-1).sessionId)
      if (place < 0 || phases.at(-1).state !== 'done') return
      world.says(PHASES, turn)
      return world.chat(place, 'One more thing.')
    }
    case 'undo': {
      const at = undo.phases[position].undo ? position : 0
      if (!undo.phases[at].undo) return
      return account.takingBack({ ticked, unticked }, async () =>
        world.do('run.undo', { run, position: at, ...(await consent(at)) }),
      )
    }
    case 'redo': {
      const at = undo.phases[position].redo ? position : 0
      if (!undo.phases[at].redo || !undo.phases[at].undo) return
      return account.takingBack({ ticked, unticked }, async settle => {
        world.says(at + 1, [settle, ...turn, finish()])
        await world.start(undo.phases[at].redo, { undo: await consent(at) })
      })
    }
    case 'undo the undo':
      if (!undo.reinstate) return
      return account.takingBack({ ticked, unticked }, async () =>
        world.do('run.reinstate', { run, ...(await consent('reinstate')) }),
      )
    case 'bring back': {
      if (undo.kept.length === 0) return
      const { at } = undo.kept[which % undo.kept.length]
      const { digest } = await world.get('run.bringBackPreview', { run, at })
      return account.takingBack({ ticked, unticked }, () =>
        world.do('run.bringBack', { run, at, digest, paths: ticked }),
      )
    }
    case 'restart':
      await prune(world.host.services, world.project.directory)
      return world.restart()
  }
}

test('what the user writes stays in place, or can be brought back', { timeout: RUNS * 20_000 }, async () => {
  const seen = { firm: 0, removed: 0 }
  await fc.assert(
    fc.asyncProperty(histories, async ({ first, moves }) => {
      const world = await Scripted.booted()
      const account = new Account(world)
      world.says(1, [...first.map(step => account.stepOf(step)), finish()])
      const { ref: run } = await world.inPhases({}, PHASES)
      for (const one of moves) {
        await play(account, one)
        expect(account.linesIn()).toEqual(expect.arrayContaining([...account.firm]))
      }
      await play(account, { kind: 'restart' })
      expect(await account.restorable(run)).toEqual(expect.arrayContaining([...account.removed]))
      world.close()
      seen.firm += account.firm.size
      seen.removed += account.removed.size
    }),
    { seed: 8472, examples: [[EXAMPLE]], numRuns: RUNS, endOnFailure: true },
  )
  // Undos that did nothing would lose nothing either.
  expect(Math.min(seen.firm, seen.removed)).toBeGreaterThan(0)
})
