import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { UnsentNote } from './UnsentNote.tsx'

export default { component: UnsentNote } satisfies Meta<typeof UnsentNote>

export const FromAnotherTab: StoryObj<typeof UnsentNote> = {
  args: { text: 'Skip step 3.', onAdd: fn(), onDiscard: fn() },
}
