import { useState, type ReactNode } from 'react';

/** Also shows the text, as a page that is not served securely has no clipboard. */
export function CopyButton({ label, getText }: { label: string; getText(): string }): ReactNode {
  const [copy, setCopy] = useState<{ text: string; isCopied: boolean }>();
  const onClick = async (): Promise<void> => {
    const text = getText();
    try {
      await navigator.clipboard.writeText(text);
      setCopy({ text, isCopied: true });
    } catch {
      setCopy({ text, isCopied: false });
    }
  };
  return (
    <>
      <button onClick={onClick}>{label}</button>
      {copy && (
        <p role="status">
          {copy.isCopied ? 'Copied: ' : 'Copy it from here: '}
          <code>{copy.text}</code>
        </p>
      )}
    </>
  );
}
