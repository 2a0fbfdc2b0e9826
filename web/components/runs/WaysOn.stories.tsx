import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { WaysOn } from './WaysOn.tsx'
import { checkFailed, testsHeld } from '../../../test/web/check-fixtures.ts'

const meta = {
  component: WaysOn,
  args: {
    sessionId: 'source',
    run: runs.run(runs.blocked),
    busy: false,
    onTake: fn(),
  },
} satisfies Meta<typeof WaysOn>

export default meta
type Story = StoryObj<typeof meta>

export const Blocked: Story = {}
export const NoReport: Story = { args: { run: runs.run(runs.silent), sessionId: 'phase-2' } }
export const Failed: Story = { args: { run: runs.run(runs.failed) } }
export const Stalled: Story = { args: { run: runs.stalled, retryModel: 'DeepSeek-V4-Pro' } }
export const CheckFailed: Story = { args: { run: runs.run(checkFailed) } }
export const Outage: Story = { args: { run: runs.run(runs.retrying) } }
export const TestsChanged: Story = { args: { run: testsHeld } }
