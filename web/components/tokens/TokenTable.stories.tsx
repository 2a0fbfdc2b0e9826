import type { Meta, StoryObj } from '@storybook/react-vite'
import * as plans from '../../../test/web/plans-fixtures.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { TokenTable } from './TokenTable.tsx'

const meta = {
  component: TokenTable,
  args: { run: runs.run(runs.running, {}, { usage: plans.usage }) },
} satisfies Meta<typeof TokenTable>

export default meta
type Story = StoryObj<typeof meta>

export const WithARedonePhase: Story = {}
