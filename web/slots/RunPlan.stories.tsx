import type { Meta, StoryObj } from '@storybook/react-vite'
import * as edits from '../../test/web/edit-fixtures.ts'
import { RunPlan } from './RunPlan.tsx'

const meta = {
  component: RunPlan,
  args: { run: edits.edited },
  parameters: { replies: edits.replies },
} satisfies Meta<typeof RunPlan>

export default meta
type Story = StoryObj<typeof meta>

export const Edited: Story = {}
