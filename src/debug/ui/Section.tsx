import type { ReactNode } from 'react';

interface SectionProps {
  title: string;
  isOpen: boolean;
  onToggle(isOpen: boolean): void;
  children: ReactNode;
}

/** While it is folded its content is not mounted, and so costs nothing. */
export function Section({ title, isOpen, onToggle, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title}>
      <button className="lod-heading" aria-expanded={isOpen} onClick={() => onToggle(!isOpen)}>
        {title}
      </button>
      {isOpen && <div className="lod-content">{children}</div>}
    </section>
  );
}
