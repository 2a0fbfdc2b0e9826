import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { RunHeading } from './RunHeading.tsx'

const meta = {
  component: RunHeading,
  args: { run: runs.run(runs.running) },
} satisfies Meta<typeof RunHeading>

export default meta
type Story = StoryObj<typeof meta>

export const InThePlanner: Story = {}
export const InAnExecutor: Story = { args: { onOpenPlanner: fn() } }
