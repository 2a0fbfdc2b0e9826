import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { amber, changedSince, failedSince, finalFailed, green, testsHeld } from '../../test/web/check-fixtures.ts'
import { pressing } from '../../test/web/play.ts'
import * as runs from '../../test/web/run-fixtures.ts'
import { RunView } from './RunView.tsx'

const meta = {
  component: RunView,
  args: { sessionId: 'source', run: runs.finished, onRanAgain: fn() },
  parameters: { replies: runs.replies([]) },
} satisfies Meta<typeof RunView>

export default meta
type Story = StoryObj<typeof meta>

export const Finished: Story = {}
export const Blocked: Story = { args: { run: runs.run(runs.blocked) } }
export const EndedInMidPhase: Story = { args: { run: runs.ended(runs.silent) } }
export const AfterARestart: Story = {
  args: { run: runs.run(runs.waiting, {}, { reason: 'restarted', automatic: 'paused' }) },
}
export const DidNotContinue: Story = {
  args: {
    run: runs.run(
      runs.waiting,
      {},
      { reason: 'hindered', trouble: { failure: { code: 'model-unavailable' }, retryAt: 1e12 } },
    ),
  },
}
export const WaitingOutAnOutage: Story = { args: { run: runs.run(runs.retrying, {}, { automatic: 'on' }) } }
export const CheckFailedSince: Story = { args: { run: failedSince } }
export const Interrupted: Story = { args: { run: runs.run(runs.interrupted) } }
export const PastItsTokenLimit: Story = { args: { run: runs.run(runs.pastLimit) } }
export const Undoing: Story = { args: { run: runs.undoing } }
export const UndoUnfinished: Story = { args: { run: runs.undoUnfinished } }
export const CorrectingAFinishedPhasesCheck: Story = {
  args: { run: failedSince },
  play: pressing('check.edit'),
}
export const Green: Story = { args: { run: green } }
export const Amber: Story = { args: { run: amber } }
export const ChangedSinceTheCheck: Story = { args: { run: changedSince } }
export const FinalCheckFailed: Story = { args: { run: finalFailed } }
export const HeldByChangedTests: Story = { args: { run: testsHeld } }
