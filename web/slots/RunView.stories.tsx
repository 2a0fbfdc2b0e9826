import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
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
export const EndedInMidPhase: Story = { args: { run: runs.run(runs.silent, {}, { state: 'ended' }) } }
export const AfterARestart: Story = { args: { run: runs.run(runs.waiting, {}, { automatic: 'paused' }) } }
export const DidNotContinue: Story = {
  args: { run: runs.run(runs.waiting, {}, { failure: { code: 'model-unavailable' } }) },
}
