import type { Meta, StoryObj } from '@storybook/react-vite'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { Omissions } from './Omissions.tsx'

const meta = {
  component: Omissions,
  args: { ...phases.omissions },
} satisfies Meta<typeof Omissions>

export default meta
type Story = StoryObj<typeof meta>

export const GapsAndBoxes: Story = {}
