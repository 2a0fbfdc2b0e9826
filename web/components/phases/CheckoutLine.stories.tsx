import type { Meta, StoryObj } from '@storybook/react-vite'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { CheckoutLine } from './CheckoutLine.tsx'

const meta = {
  component: CheckoutLine,
  args: { checkout: phases.checkout },
} satisfies Meta<typeof CheckoutLine>

export default meta
type Story = StoryObj<typeof meta>

export const Uncommitted: Story = {}
export const Clean: Story = { args: { checkout: { branch: 'main', uncommitted: { count: 0, paths: [] } } } }
export const Detached: Story = { args: { checkout: { branch: null, uncommitted: null } } }
export const OutsideGit: Story = { args: { checkout: null } }
