using System;
using System.Collections.Generic;

namespace Library
{
    public delegate int Order(string first, string second);

    /// <summary>
    /// Books in the order that they were added.
    /// </summary>
    [Serializable]
    public class Shelf : ICatalogue
    {
        // ReSharper disable once InconsistentNaming
        readonly List<string> titles = new List<string>
        {
            "Index",
        };

        public Shelf(string first)
        {
            // Console.WriteLine(first);
            titles.Add(first);
        }

        public string First
        {
            get { return titles[0].ToUpperInvariant(); }
        }

        public int Count() => Math.Min(titles.Count, 40) + titles.Capacity;

#if DEBUG
        void Sort()
        {
            titles.Sort(); // By title.
        }
#endif
    }

    interface ICatalogue
    {
        int Count();
    }

    public record Loan(string Title, int Days);

    enum State { Open, Closed }
}
