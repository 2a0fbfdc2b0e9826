/** The check that one click on the card runs. */
import { type CheckProposal, type LeftOff, splitChecks, stillLeftOff } from '../../host/contract.ts'
import type { Changes } from './kept-choices.ts'
import { wholeCheck } from './phasing.ts'

/** More lines than these would crowd the plan out of its card. */
const ROOM = { lines: 4, chars: 240 }

export interface CardCheck {
  commands: string[]
  leftOff: LeftOff[]
}

/** It is the dialog's check. `shown` is absent if there is nothing to show, or if it does not fit the card. */
export function cardCheckOf(proposal: CheckProposal | undefined, changes: Changes) {
  const { checks } = wholeCheck(proposal, changes)
  const check = checks?.[0] ?? ''
  const commands = splitChecks(check)
  const leftOff = changes.checked === false ? [] : stillLeftOff(proposal?.leftOff ?? [], check)
  const text = [...commands, ...leftOff.map(({ command }) => command)].join('\n')
  const fits = text.length <= ROOM.chars && text.split('\n').length <= ROOM.lines
  const shown: CardCheck | undefined = fits && text !== '' ? { commands, leftOff } : undefined
  return { checks, fits, shown }
}
