import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { PhaseList } from './PhaseList.tsx'

const meta = {
  component: PhaseList,
  args: { sessionId: 'source', run: runs.run(runs.running), onOpenSession: fn() },
} satisfies Meta<typeof PhaseList>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const FiftyPhases: Story = {
  args: { run: runs.run(runs.running, { position: 30, count: 50 }, { skipped: ['Release'] }) },
}
