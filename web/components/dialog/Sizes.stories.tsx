import type { Meta, StoryObj } from '@storybook/react-vite'
import { forecast } from '../../../test/web/advice-fixtures.ts'
import { Sizes } from './Sizes.tsx'

const meta = {
  component: Sizes,
  args: { forecast, mode: 'summary', folded: false },
} satisfies Meta<typeof Sizes>

export default meta
type Story = StoryObj<typeof meta>

export const Shown: Story = {}
export const Folded: Story = { args: { folded: true } }
